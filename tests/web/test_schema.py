"""Schemathesis against a server that this test starts on loopback, with a bounded number of requests."""

import os
import subprocess
import sys
from pathlib import Path

import httpx2

import misstep

EXAMPLES = os.environ.get("MISSTEP_SCHEMA_EXAMPLES", "15")
CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# Most made-up ids would lead only to a 404. The class stays, so that every operation has one to work on.
CONFIG = """
[parameters]
class_id = "7b"

[[operations]]
include-operation-id = "delete_class"
parameters = { class_id = "other" }
"""


def test_schemathesis_finds_no_server_error_and_no_answer_outside_the_schema(tmp_path, database_url):
    (tmp_path / "schemathesis.toml").write_text(CONFIG)
    with misstep.serve(port=0, data=tmp_path, database=database_url, browser=False) as server:
        token = f"Bearer {server.token}"
        with httpx2.Client(base_url=server.url, headers={"Authorization": token}, trust_env=False) as api:
            api.post("/api/classes", json={"name": "7B", "id": "7b"}).raise_for_status()
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"]
        command += ["--header", f"Authorization: {token}", "--checks", CHECKS, "--phases", "examples,fuzzing"]
        command += ["--max-examples", EXAMPLES, "--seed", "1", "--suppress-health-check", "all"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=900)
    print(done.stdout)
    assert done.returncode == 0
