"""A front to a real registry, which makes it fail or behave as other registries do."""

from contextlib import contextmanager
from urllib.parse import parse_qsl, urlencode, urlsplit

from e2e.api import compact
from e2e.mock_http import serving


@contextmanager
def front_of(server, behaviour):
    """`behaviour(path, query, forward)` returns a status and a body; it may edit `query` first."""

    def answer(request):
        url = urlsplit(request.target)
        query = dict(parse_qsl(url.query, keep_blank_values=True))

        def forward():
            reply = request._replace(target=f"{url.path}?{urlencode(query)}").pass_on(server.url)
            return reply.status, reply.text

        return front.behaviour(url.path, query, forward)

    with serving(answer) as front:
        front.behaviour = behaviour
        yield front


def refusal(code):
    return int(str(code)[:3]), compact({"error_code": code, "message": "from the front"})


def like_confluent(cap=1000):
    """Cuts every listing at `cap` without saying so, and has none of Tenet's own routes."""

    def behaviour(path, query, forward):
        if path.startswith("/tenet/"):
            return refusal(404)
        if not 0 < int(query.get("limit", 0)) <= cap:
            query["limit"] = cap
        return forward()

    return behaviour
