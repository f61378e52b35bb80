"""In place of what cannot run here: a container engine, and a model's endpoint with its faults."""

import contextlib
import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

STAND_IN = """#!{python}
import json, os, sys, time
if sys.argv[1] in ("--version", "info"):
    sys.exit(print(os.environ.get("ABOUT", "")))
with open({log!r}, "a") as log:
    print(json.dumps([sys.argv[1:], os.environ.get("TOKEN")]), file=log)
print({{"image": "sha256:abc", "ps": "c0ffee"}}.get(sys.argv[1], ""), end="")
if sys.argv[1] == "run":
    exec(os.environ.get("RUN", ""))
"""


def stand_in(project, engine):
    """No engine starts containers where the tests run, so this only notes how it is called."""
    log, program = project.home / "calls", project.home / engine
    program.write_text(STAND_IN.format(python=sys.executable, log=str(log)))
    program.chmod(0o755)
    log.touch()
    project.write({"a": "a"}).env["PATH"] = f"{project.home}:{project.env['PATH']}"
    arguments = ("file", "a", "--sandbox", engine, "--image", "tools:1", "--env", "TOKEN=s3cret")
    return arguments, lambda: [json.loads(line) for line in log.read_text().split("\n")[:-1]]


def says(*texts):
    content = "Certainly!\n" + "".join(f"```python\n{each}```\n" for each in texts)
    return 200, json.dumps({"choices": [{"message": {"content": content}}]})


@contextlib.contextmanager
def fake_endpoint():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.asked.append((self.path, self.headers["Authorization"], body))
            status, reply = server.replies.pop(0) if server.replies else says()
            if status is None:
                done.wait()
                return
            self.send_response(status)
            self.send_header("Location", "/moved")
            self.end_headers()
            self.wfile.write(reply.encode())

        def log_message(self, *_):
            pass

    done = threading.Event()
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.replies = [], []
        url = f"http://127.0.0.1:{server.server_port}/v1"
        server.options = ("--model-url", url, "--model", "tiny")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        done.set()
        server.shutdown()
