"""Reading, patching and inheriting configuration."""

from e2e.api import Error
from e2e.schemas import ADDRESS, field, record


def level(api, scope):
    return api.get(f"/config/{scope}?defaultToGlobal=true")["compatibilityLevel"]


def test_put_patches_and_null_clears(api, subject):
    assert api.configure(subject, compatibility="full")["compatibility"].upper() == "FULL"
    api.configure(subject, normalize=True, validateRules=False)
    expected = {"compatibilityLevel": "FULL", "validateRules": False}
    assert api.get(f"/config/{subject}") == expected | {"normalize": True}
    api.configure(subject, normalize=None)
    assert api.get(f"/config/{subject}") == expected


def test_delete_returns_the_previous_config(api, subject):
    assert api.delete(f"/config/{subject}") == Error(40401)
    api.configure(subject, compatibility="NONE")
    assert api.delete(f"/config/{subject}") == {"compatibilityLevel": "NONE"}
    assert api.get(f"/config/{subject}") == Error(40408)
    assert level(api, subject) == "BACKWARD"


def test_invalid_config_is_refused_whole(api, subject):
    body = {"compatibility": "SIDEWAYS", "normalize": True}
    assert api.put(f"/config/{subject}", body) == Error(42203)
    assert api.get(f"/config/{subject}") == Error(40408)
    assert api.put("/config/__GLOBAL", {"compatibility": "NONE"}) == Error(42208)


def test_subject_inherits_from_its_context(api, context):
    api.configure(context, compatibility="NONE")
    api.register(context + "a", '"int"')
    api.register(context + "a", '"string"')
    api.configure(context + "a", compatibility="FULL")
    assert api.try_register(context + "a", '"long"') == Error(40901)


def test_named_context_skips_the_default_contexts_config(fresh):
    assert fresh.configure("", compatibility="FULL") == {"compatibility": "FULL"}
    assert (level(fresh, "a"), level(fresh, ":.c:a")) == ("FULL", "BACKWARD")
    fresh.configure(":.__GLOBAL:", compatibility="FORWARD")
    assert (level(fresh, "a"), level(fresh, ":.c:a")) == ("FULL", "FORWARD")
    assert fresh.delete("/config") == {"compatibilityLevel": "FULL"}
    assert level(fresh, "a") == "FORWARD"
    fresh.delete("/config/:.__GLOBAL:")
    assert fresh.get("/config") == {"compatibilityLevel": "BACKWARD"}


def test_validation_of_new_schemas_can_be_turned_off(api, subject):
    wrong_default = record("R", field("n", "int", default="none"))
    assert api.try_register(subject, wrong_default) == Error(42201)
    api.configure(subject, validateNewSchemas=False)
    assert api.register(subject, wrong_default)["version"] == 1


def test_config_alone_makes_no_subject(api, subject):
    api.configure(subject, compatibility="NONE")
    assert api.get(f"/subjects?subjectPrefix={subject}") == []
    assert api.lookup(subject, ADDRESS) == Error(40401)
