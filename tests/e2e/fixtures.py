"""The stored files of earlier releases. `answers.json` is what their own release answered."""

import json
import shutil
from pathlib import Path

from e2e.api import Api
from e2e.schemas_topic import SECURED

from tools.cluster import kafka_node

FOLDER = Path(__file__).parents[1] / "fixtures"
STORES = sorted(FOLDER.glob("store-format-*"))
# Each has a secured cluster's two topics, and the checkpoint of a node that had read them.
CLUSTERS = sorted(FOLDER.glob("cluster-format-*"))


def copy_of(fixture, folder):
    folder.mkdir()
    shutil.copy(fixture / "tenet.db", folder)
    return folder


def answers_of(fixture):
    return json.loads((fixture / "answers.json").read_text())


def ask_again(server, answers):
    with Api(server.admin_url) as api:
        return {path: api.get(path) for path in answers}


def node_without_kafka(fixture, folder, dead_address):
    """On a copy of a cluster's checkpoint. It is not yet started."""
    return kafka_node(copy_of(fixture, folder), dead_address, "_schemas", ["--auth"], SECURED)
