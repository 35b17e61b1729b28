"""A naive registry: one list of versions, searched from end to end for every question."""

from dataclasses import dataclass
from typing import NamedTuple

from e2e.api import Error, compact, reference
from e2e.schemas import field, record

# The writer's types that each reader's type can read; None is a record without the field.
READS = {"int": {"int"}, "long": {"int", "long"}, "string": {"string"}}
GLOBAL = ":.__GLOBAL:"


class Content(NamedTuple):
    """A record with an optional field `n`, and perhaps a field of a referenced type."""

    name: str
    type: str | None
    doc: str
    target: tuple[str, int] | None = None

    def text(self):
        fields = [field("note", doc=self.doc, default="")]
        if self.type:
            fields.append(field("n", self.type, default="" if self.type == "string" else 0))
        if self.target:
            fields.append(field("part", ["null", "Part"], default=None))
        return compact(record(self.name, *fields))

    def references(self):
        return [reference("Part", *self.target)] if self.target else []


@dataclass
class Version:
    subject: str
    number: int
    id: int
    content: Content
    deleted: bool = False

    def summary(self):
        return {
            "id": self.id,
            "version": self.number,
            "schema": self.content.text(),
            "references": self.content.references(),
        }


def context_of(subject):
    return subject[: subject.rindex(":") + 1] if ":" in subject else ""


class Model:
    def __init__(self):
        self.rows = []
        self.issued = {}  # (context, ID) -> Content, for ever
        self.levels = {}
        self.modes = {}

    def versions(self, subject, deleted=False):
        rows = [v for v in self.rows if v.subject == subject and (deleted or not v.deleted)]
        return sorted(rows, key=lambda v: v.number)

    def find(self, subject, number, deleted=False):
        return next((v for v in self.versions(subject, deleted) if v.number == number), None)

    def held_id(self, context, content):
        holders = (v for v in self.rows if context_of(v.subject) == context)
        return next((v.id for v in holders if v.content == content), None)

    def highest_id(self, context):
        return max((id_ for where, id_ in self.issued if where == context), default=0)

    def level(self, scope):
        return self._inherited(self.levels, scope, "BACKWARD")

    def mode(self, scope):
        return self._inherited(self.modes, scope, "READWRITE")

    def register(self, subject, content, id_=None, number=None):
        if content.target and not self.find(*content.target, deleted=True):
            return Error(42201)
        live = self.versions(subject)
        for known in reversed(live):
            if known.content == content and (id_, number) in [
                (None, None),
                (known.id, known.number),
            ]:
                return known.summary()
        if self.mode(subject) != ("READWRITE" if id_ is None else "IMPORT"):
            return Error(42205)
        if id_ is not None:
            return self._import(Version(subject, number, id_, content))
        if content.target and not self.find(*content.target):
            return Error(42201)
        if not self._compatible(subject, content):
            return Error(40901)
        context = context_of(subject)
        id_ = self.held_id(context, content) or self.highest_id(context) + 1
        number = max((v.number for v in self.versions(subject, True)), default=0) + 1
        return self._store(Version(subject, number, id_, content))

    def lookup(self, subject, content, deleted):
        if content.target and not self.find(*content.target, deleted=True):
            return Error(42201)
        rows = self.versions(subject, deleted)
        found = [v for v in rows if v.content == content]
        return found[-1].summary() if found else Error(40403 if rows else 40401)

    def get_version(self, subject, number, deleted):
        found = self.find(subject, number, deleted)
        return found.summary() if found else self._missing(subject, deleted)

    def get_id(self, context, id_):
        held = any(context_of(v.subject) == context and v.id == id_ for v in self.rows)
        if not held:
            return Error(40403)
        content = self.issued[context, id_]
        return {"schema": content.text(), "references": content.references()}

    def referenced_by(self, subject, number, deleted):
        version = self.find(subject, number, deleted=True)
        if not version:
            return self._missing(subject, deleted=True)
        return sorted({v.id for v in self._referrers(version, deleted)})

    def delete_version(self, subject, number, permanent):
        version = self.find(subject, number, deleted=True)
        if not version:
            return self._missing(subject, deleted=True)
        if version.deleted and not permanent:
            return Error(40406)
        return self._delete(subject, [version], permanent, Error(40407)) or number

    def delete_subject(self, subject, permanent):
        rows = self.versions(subject, deleted=permanent)
        if not rows:
            return Error(40404 if self.versions(subject, deleted=True) else 40401)
        return self._delete(subject, rows, permanent, Error(40405)) or [v.number for v in rows]

    def set_level(self, scope, level):
        if self.mode(scope) == "READONLY":
            return Error(42205)
        self.levels[scope] = level
        return {"compatibility": level}

    def set_mode(self, subject, mode, force):
        if mode == "IMPORT" and not force and self.mode(subject) != "IMPORT":
            if self.versions(subject):
                return Error(42205)
            rows = self.versions(subject, deleted=True)
            if any(self._referrers(v, deleted=True) for v in rows):
                return Error(42206)
            self.rows = [v for v in self.rows if v.subject != subject]
        self.modes[subject] = mode
        return {"mode": mode}

    def delete_mode(self, subject):
        return {"mode": self.modes.pop(subject)} if subject in self.modes else Error(40401)

    @staticmethod
    def _inherited(settings, scope, default):
        chain = (scope, context_of(scope), GLOBAL)
        return next((settings[link] for link in chain if link in settings), default)

    def _missing(self, subject, deleted):
        return Error(40402 if self.versions(subject, deleted) else 40401)

    def _referrers(self, version, deleted):
        rows = (v for v in self.rows if deleted or not v.deleted)
        return [v for v in rows if v.content.target == (version.subject, version.number)]

    def _reads(self, reader, writer):
        if reader.type and writer.type and writer.type not in READS[reader.type]:
            return False
        if not (reader.target and writer.target):
            return True
        return self._reads(*(self.find(*c.target, deleted=True).content for c in (reader, writer)))

    def _compatible(self, subject, new):
        direction, _, transitive = self.level(subject).partition("_")
        earlier = [v.content for v in self.versions(subject)][0 if transitive else -1 :]
        backward = direction in ("NONE", "FORWARD") or all(self._reads(new, c) for c in earlier)
        forward = direction in ("NONE", "BACKWARD") or all(self._reads(c, new) for c in earlier)
        return backward and forward

    def _import(self, new):
        if self.issued.get((context_of(new.subject), new.id), new.content) != new.content:
            return Error(42205)
        if old := self.find(new.subject, new.number, deleted=True):
            if (old.id, old.content) != (new.id, new.content):
                return Error(42205)
            self.rows.remove(old)
        return self._store(new)

    def _store(self, new):
        for old in self.versions(new.subject, deleted=True):
            superseded = old.deleted and old.id == new.id and old.number < new.number
            if superseded and not self._referrers(old, deleted=True):
                self.rows.remove(old)
        self.rows.append(new)
        self.issued[context_of(new.subject), new.id] = new.content
        return new.summary()

    def _delete(self, subject, rows, permanent, still_live):
        if self.mode(subject) == "READONLY":
            return Error(42205)
        for version in rows:
            if self._referrers(version, deleted=permanent):
                return Error(42206)
            if permanent and not version.deleted:
                return still_live
        for version in rows:
            version.deleted = True
            if permanent:
                self.rows.remove(version)
        if not self.versions(subject, deleted=True):
            self.levels.pop(subject, None)
            self.modes.pop(subject, None)
        return None
