"""Where Tenet differs from Confluent on purpose. Each rule is as narrow as its answers allow.

Other deliberate differences are never generated: rule sets, remote `$ref`s, bare NaN, lists past
1,000 entries, config that leaves a field to its parent, and imports over a stored version.
"""

from collections.abc import Callable

from tools.differential.compare import error_types, first_difference
from tools.differential.descriptors import equal_but_for_map_entries
from tools.differential.exchange import Answer, Request

DATA_BREAKING_CHANGES = {
    "AMBIGUOUS_FIELD_ALIAS",
    "CONDITIONAL_NARROWED",
    "CONTAINS_NARROWED",
    "DECIMAL_PRECISION_NARROWED",
    "DECIMAL_SCALE_CHANGED",
    "FIELD_MADE_REQUIRED",
    "LOGICAL_TYPE_CHANGED",
    "PATTERN_PROPERTIES_NARROWED",
    "PROPERTY_NAMES_NARROWED",
    "REPEATED_FIELD_MADE_SINGULAR",
    "REQUIRED_ENUM_NARROWED",
    "REQUIRED_NAME_ADDED",
    "TIME_UNIT_CHANGED",
    "VALID_RECORD_REFUSED",
}
ONEOF_CHANGES = {
    "FIELD_MOVED_TO_EXISTING_ONEOF",
    "MULTIPLE_FIELDS_MOVED_TO_ONEOF",
    "ONEOF_FIELD_REMOVED",
}
MOST_REASONS = 100


def _differ_only_in(names: set[str], request: Request, ours: Answer, theirs: Answer) -> bool:
    patched = theirs.body | {name: ours.body[name] for name in names & ours.body.keys()}
    return not first_difference(request, ours, Answer(theirs.status, patched))


def _no_server_error(_: Request, ours: Answer, theirs: Answer) -> bool:
    return theirs.status == 500 and 400 <= ours.status < 500


def _guid_purged_elsewhere(request: Request, ours: Answer, theirs: Answer) -> bool:
    return request.route.endswith("/guids/{guid}") and (ours.status, theirs.status) == (200, 500)


def _unparsable_number(request: Request, ours: Answer, theirs: Answer) -> bool:
    not_a_number = isinstance(request.query.get("limit"), str)
    return not_a_number and (ours.error_code, theirs.error_code) == (400, 404)


def _purged_id(request: Request, ours: Answer, theirs: Answer) -> bool:
    if not request.route.endswith("/guids/{guid}/ids") or {ours.status, theirs.status} != {200}:
        return False
    return len(ours.body) < len(theirs.body) and all(item in theirs.body for item in ours.body)


def _guid_of_stored_schema(request: Request, ours: Answer, theirs: Answer) -> bool:
    if "referenceFormat" not in request.query or {ours.status, theirs.status} != {200}:
        return False
    return "references" in ours.body and _differ_only_in({"guid"}, request, ours, theirs)


def _references_of_an_id(request: Request, ours: Answer, theirs: Answer) -> bool:
    """Confluent looks for them in the default context, wherever the schema is."""
    if not request.route.endswith("/ids/{id}") or (ours.status, theirs.error_code) != (200, 42201):
        return False
    in_context = ours.body.get("subject", "").startswith(":.")
    return "findTags" in request.query and "references" in ours.body and in_context


def _map_entry_names(request: Request, ours: Answer, theirs: Answer) -> bool:
    if request.query.get("format") != "serialized" or {ours.status, theirs.status} != {200}:
        return False
    if isinstance(ours.body, str):
        return equal_but_for_map_entries(ours.body, theirs.body)
    alike = equal_but_for_map_entries(ours.body["schema"], theirs.body["schema"])
    return alike and _differ_only_in({"schema"}, request, ours, theirs)


def _metadata_of_stored_version(request: Request, ours: Answer, theirs: Answer) -> bool:
    if not request.writes or {ours.status, theirs.status} != {200} or "guid" not in str(ours):
        return False
    numbered = [
        "confluent:version" in str(answer.body.get("metadata")) for answer in (ours, theirs)
    ]
    names_stored_version = numbered == [True, False] and "version" not in request.body
    return names_stored_version and _differ_only_in({"guid", "metadata"}, request, ours, theirs)


def _long_list_of_reasons(_: Request, ours: Answer, theirs: Answer) -> bool:
    is_cut = str(ours).count("errorType:") == MOST_REASONS
    return is_cut and ours.status == theirs.status and error_types(ours) < error_types(theirs)


def _stricter_verdict(_: Request, ours: Answer, theirs: Answer) -> bool:
    only_ours = error_types(ours) - error_types(theirs)
    return theirs.status == 200 and bool(only_ours) and only_ours <= DATA_BREAKING_CHANGES


def _oneof_verdict(_: Request, ours: Answer, theirs: Answer) -> bool:
    disputed = error_types(ours) ^ error_types(theirs)
    both_judged = {ours.status, theirs.status} <= {200, 409}
    return both_judged and bool(disputed) and disputed <= ONEOF_CHANGES


RULES: dict[str, Callable[[Request, Answer, Answer], bool]] = {
    "a 4xx in place of a 500": _no_server_error,
    "a GUID purged in one context is found in the next": _guid_purged_elsewhere,
    "a limit that is not a number is 400, not 404": _unparsable_number,
    "a purged ID is not listed under its GUID": _purged_id,
    "qualifying the references keeps the GUID": _guid_of_stored_schema,
    "findTags resolves references in the schema's context": _references_of_an_id,
    "map entries are named as protoc names them": _map_entry_names,
    "registering an old version again returns what is stored": _metadata_of_stored_version,
    "a long list of incompatibilities is cut": _long_list_of_reasons,
    "a change that breaks data is refused": _stricter_verdict,
    "oneof members are matched by number": _oneof_verdict,
}


def explanation(request: Request, ours: Answer, theirs: Answer) -> str | None:
    return next((name for name, rule in RULES.items() if rule(request, ours, theirs)), None)
