"""Listings: order, filters and paging."""

import pytest
from e2e.schemas import RULE, revision


@pytest.fixture
def filled(api, context):
    for name, number in [("b", 1), ("ab", 1), ("ab", 2), ("ab", 3), ("aa", 1)]:
        api.register(context + name, revision(number))


@pytest.mark.usefixtures("filled")
@pytest.mark.parametrize(
    ("query", "page"),
    [
        ("", slice(None)),
        ("limit=2", slice(2)),
        ("offset=1", slice(1, None)),
        ("offset=1&limit=1", slice(1, 2)),
        ("offset=99", slice(0)),
        ("limit=0", slice(None)),
        ("limit=-1&page=7", slice(None)),
    ],
)
def test_offset_and_limit_select_a_page(api, context, query, page):
    names = [context + name for name in ("aa", "ab", "b")]
    assert api.get(f"/subjects?subjectPrefix={context}&{query}") == names[page]
    assert api.versions(context + "ab", f"?{query}") == [1, 2, 3][page]
    schemas = api.get(f"/schemas?subjectPrefix={context}&{query}")
    assert [schema["id"] for schema in schemas] == [1, 1, 2, 3, 1][page]
    for holders in ("subjects", "versions"):
        listed = api.get(f"/schemas/ids/1/{holders}?subject={context}&{query}")
        assert len(listed) == len(names[page])


@pytest.mark.usefixtures("filled")
def test_schemas_are_filtered_by_prefix_age_and_deletion(api, context):
    def listed(query):
        schemas = api.get(f"/schemas?subjectPrefix={context}a{query}")
        return [(schema["subject"].removeprefix(context), schema["version"]) for schema in schemas]

    api.remove(context + "ab", 3)
    assert listed("") == [("aa", 1), ("ab", 1), ("ab", 2)]
    assert listed("&latestOnly=true") == [("aa", 1), ("ab", 2)]
    assert listed("b&deleted=true") == [("ab", 1), ("ab", 2), ("ab", 3)]


def test_schemas_are_filtered_by_rule_type(api, context):
    api.register(context + "plain", revision(1))
    api.register(context + "ruled", revision(1), ruleSet={"domainRules": [RULE]})
    listed = api.get(f"/schemas?subjectPrefix={context}&ruleType=CEL")
    assert [schema["subject"] for schema in listed] == [context + "ruled"]


def test_subjects_span_all_contexts_but_schemas_only_the_default(api, subject, context):
    both = [context + subject, subject]
    for name in both:
        api.register(name, revision(1))
    assert [name for name in api.get("/subjects") if subject in name] == both
    assert [s["subject"] for s in api.get("/schemas") if subject in s["subject"]] == [subject]
    assert api.get(f"/subjects?subjectPrefix=:*:{subject}") == both
    assert api.get(f"/subjects?subjectPrefix={subject}") == [subject]
