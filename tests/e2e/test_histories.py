"""Seeded random histories give the same replies and the same state as a naive model."""

import random
from collections import Counter

import pytest
from e2e.api import Api, Error
from e2e.model import GLOBAL, Content, Model, context_of

CONTEXTS = ["", ":.x:"]
PARTS = {"": "part", ":.x:": ":.x:piece"}
SUBJECTS = ["a", "b", ":.x:c", ":.x:d", *PARTS.values()]
LEVELS = ["NONE"] + [d + t for d in ("BACKWARD", "FORWARD", "FULL") for t in ("", "_TRANSITIVE")]
STEPS_BETWEEN_RESTARTS = 700
WEIGHTS = {
    "register": 30,
    "import_": 10,
    "lookup": 8,
    "get_version": 5,
    "get_id": 5,
    "referenced_by": 3,
    "delete_version": 18,
    "delete_subject": 8,
    "set_level": 5,
    "set_mode": 5,
    "delete_mode": 5,
}
MUST_REACH = {
    "register": ["ok", 40901, 42201, 42205],
    "import_": ["ok", 42205],
    "lookup": ["ok", 40401, 40403],
    "get_id": ["ok", 40403],
    "delete_version": ["ok", 40402, 40406, 40407, 42205, 42206],
    "delete_subject": ["ok", 40401, 40404, 40405, 42206],
    "set_mode": ["ok", 42205],
    "state": ["shared ID", "purged ID", "soft-deleted referrer"],
}


def comparable(reply, expected):
    """The members of a reply that the model predicts."""
    if isinstance(reply, dict) and isinstance(expected, dict):
        return {key: reply.get(key, []) for key in expected}
    return reply


class History:
    """Each operation picks arguments, and returns the real reply and the model's."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.model = Model()
        self.api = None
        self.outcomes = Counter()
        self.trail = []

    def step(self):
        (name,) = self.random.choices(list(WEIGHTS), WEIGHTS.values())
        arguments, reply, expected = getattr(self, name)(self.random.choice(SUBJECTS))
        self.trail.append(f"{name}{arguments} -> {expected}")
        assert comparable(reply, expected) == expected, "\n".join(self.trail[-15:])
        self.outcomes[name, expected.code if isinstance(expected, Error) else "ok"] += 1

    def flag(self):
        return self.random.random() < 0.5

    def number(self, subject):
        known = [v.number for v in self.model.versions(subject, deleted=True)]
        return self.random.choice([*known, *known, self.random.randint(1, 9)])

    def content(self, subject):
        seen = [v.content for v in self.model.versions(subject, deleted=True)]
        if seen and self.random.random() < 0.3:
            return self.random.choice(seen)
        shape = self.random.choice(["int", "long", "string", None]), self.random.choice("xy")
        part = PARTS[context_of(subject)]
        if subject == part:
            return Content("Part", *shape)
        return Content("Item", *shape, (part, self.number(part)) if self.flag() else None)

    def register(self, subject):
        content = self.content(subject)
        reply = self.api.try_register(subject, content.text(), references=content.references())
        return (subject, content), reply, self.model.register(subject, content)

    def import_(self, subject):
        subject = self.random.choice(
            [s for s in SUBJECTS if self.model.mode(s) == "IMPORT"] or [subject]
        )
        content, context = self.content(subject), context_of(subject)
        if content.target and not self.model.find(*content.target):
            content = content._replace(target=None)
        # Which copy of a schema a later lookup finds is left open, so import no second copy.
        near_highest = max(1, self.model.highest_id(context) + self.random.randint(-3, 3))
        id_ = self.model.held_id(context, content) or near_highest
        copies = [v.number for v in self.model.versions(subject, True) if v.content == content]
        number = max(copies, default=self.random.randint(1, 9))
        members = {"references": content.references(), "id": id_, "version": number}
        reply = self.api.try_register(subject, content.text(), **members)
        arguments = subject, content, id_, number
        return arguments, reply, self.model.register(*arguments)

    def lookup(self, subject):
        arguments = _, content, deleted = subject, self.content(subject), self.flag()
        query = f"?deleted={deleted}"
        reply = self.api.lookup(subject, content.text(), query, references=content.references())
        return arguments, reply, self.model.lookup(*arguments)

    def get_version(self, subject):
        arguments = _, number, deleted = subject, self.number(subject), self.flag()
        reply = self.api.version(subject, number, f"?deleted={deleted}")
        return arguments, reply, self.model.get_version(*arguments)

    def get_id(self, subject):
        context = context_of(subject)
        arguments = _, id_ = context, self.random.randint(1, self.model.highest_id(context) + 1)
        reply = self.api.get(f"/schemas/ids/{id_}" + (context and f"?subject={context}"))
        return arguments, reply, self.model.get_id(*arguments)

    def referenced_by(self, subject):
        part = PARTS[context_of(subject)]
        arguments = _, number, deleted = part, self.number(part), self.flag()
        reply = self.api.version(part, number, f"/referencedby?deleted={deleted}")
        return arguments, reply, self.model.referenced_by(*arguments)

    def delete_version(self, subject):
        arguments = _, number, permanent = subject, self.number(subject), self.flag()
        reply = self.api.delete(f"/subjects/{subject}/versions/{number}?permanent={permanent}")
        return arguments, reply, self.model.delete_version(*arguments)

    def delete_subject(self, subject):
        arguments = _, permanent = subject, self.flag()
        reply = self.api.delete(f"/subjects/{subject}?permanent={permanent}")
        return arguments, reply, self.model.delete_subject(*arguments)

    def set_level(self, subject):
        scope = self.random.choice([subject, subject, context_of(subject), GLOBAL])
        arguments = _, level = scope, self.random.choice(LEVELS)
        reply = self.api.put(f"/config/{scope}", {"compatibility": level})
        return arguments, reply, self.model.set_level(*arguments)

    def set_mode(self, subject):
        mode = self.random.choice(["READWRITE", "READONLY", "IMPORT", "IMPORT"])
        arguments = _, _, force = subject, mode, self.flag()
        reply = self.api.put(f"/mode/{subject}?force={force}", {"mode": mode})
        return arguments, reply, self.model.set_mode(*arguments)

    def delete_mode(self, subject):
        return (subject,), self.api.delete(f"/mode/{subject}"), self.model.delete_mode(subject)

    def compare_whole_state(self):
        rows = sorted(self.model.rows, key=lambda v: (v.subject, v.number))
        listed = self.api.get("/schemas?subjectPrefix=:*:&deleted=true")
        assert len(listed) == len(rows)
        for entry, row in zip(listed, rows, strict=True):
            expected = row.summary() | {"subject": row.subject, "deleted": row.deleted}
            assert comparable(entry, expected) == expected
        assert self.api.get("/subjects") == sorted({v.subject for v in rows if not v.deleted})
        for subject in SUBJECTS:
            level = self.api.get(f"/config/{subject}?defaultToGlobal=true")["compatibilityLevel"]
            mode = self.api.get(f"/mode/{subject}?defaultToGlobal=true")["mode"]
            assert (level, mode) == (self.model.level(subject), self.model.mode(subject))
        held = {(context_of(v.subject), v.id) for v in rows}
        self.outcomes["state", "shared ID"] += len(rows) - len(held)
        self.outcomes["state", "purged ID"] += len(self.model.issued) - len(held)
        self.outcomes["state", "soft-deleted referrer"] += sum(
            v.deleted for v in rows if v.content.target
        )


@pytest.mark.parametrize(("seed", "cache_bytes"), [(1, "256MiB"), (2, "256MiB"), (3, "4KiB")])
def test_history_agrees_with_the_model_across_restarts(start_server, seed, cache_bytes):
    server, history = start_server("--cache-bytes", cache_bytes), History(seed)
    for end in (server.stop, server.kill, server.stop):
        with Api(server.url) as history.api:
            for step in range(STEPS_BETWEEN_RESTARTS):
                history.step()
                if step % 50 == 0:
                    history.compare_whole_state()
            before = history.api.dump()
        end()
        server.start()
        with Api(server.url) as history.api:
            assert history.api.dump() == before
            history.compare_whole_state()
    for operation, outcomes in MUST_REACH.items():
        for outcome in outcomes:
            assert history.outcomes[operation, outcome] >= 2, (operation, outcome)
