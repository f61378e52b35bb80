"""Every service here is one that the test itself has started."""

import socket
import socketserver
import tempfile
import threading

import pytest

from tests.projects import text

APP = """
    import os, socket

    class Options:
        shelf = "live"

    def ask(word):
        with socket.create_connection(("127.0.0.1", {port})) as server:
            words = os.environ.get("TENANT", "live"), Options.shelf, word
            server.sendall(" ".join(words).encode())
            return len(server.recv(99))

    def notify():
        try:
            ask("hello")
        except OSError:
            pass

    def count():
        return {count}
"""


@pytest.fixture
def service():
    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            server.heard.append(self.request.recv(99).decode())
            self.request.sendall(b"ok")

    with socketserver.TCPServer(("127.0.0.1", 0), Handler) as server:
        server.heard = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def minimize(project, service, test, count="1", files=None):
    good, bad = (APP.format(port=service.server_address[1], count=count + s) for s in ("", " + 1"))
    project.commit({"app.py": good, "test_it.py": test, **(files or {})}).write({"app.py": bad})
    return project.minimize("test_it.py", "--verbose")


def test_candidates_get_no_network_where_the_failure_needs_none(project, mechanism, service):
    test = "import app\n\n\ndef test_it():\n    app.notify()\n    assert app.count() == 1\n"
    run = minimize(project, service, test)
    assert run.text == test.replace("    app.notify()\n", "")
    assert service.heard == ["live live hello"] * 2  # the user's own code, plain and in the worker


def test_a_line_stays_that_keeps_a_run_from_a_service(project, mechanism, service):
    test = "import app\n\n\ndef test_it():\n    app.ask = len\n    assert app.count() == 1\n"
    run = minimize(project, service, test, count="notify() or 1")
    assert (run.text, service.heard) == (test, [])
    assert f"it would connect to 127.0.0.1:{service.server_address[1]}" in run.log


def test_a_server_of_the_test_s_own_is_no_service(project, mechanism, service):
    test = """
        import socket

        import app


        def test_it():
            with socket.create_server(("127.0.0.1", 0)) as own:
                assert app.count() == len([socket.create_connection(own.getsockname())])
    """
    run = minimize(project, service, test)
    assert (run.report["evidence"], "needs a service" in run.log) == ("baseline", False)


def test_where_a_service_is_needed_every_setting_stays(project, mechanism, service):
    conftest = """
        import pytest


        @pytest.fixture
        def sandboxed(monkeypatch):
            monkeypatch.setenv("TENANT", "test")
    """
    test = """
        import app


        def test_it(sandboxed):
            app.Options.shelf = "spare"
            print("asking")
            assert app.count() == 2
    """
    run = minimize(project, service, test, "ask('count')", {"conftest.py": conftest})
    assert run.files == {"test_it.py": text(test).replace('    print("asking")\n', "")}
    assert (set(service.heard), "needs a service" in run.log) == ({"test spare count"}, True)


def test_a_script_s_settings_stay_and_a_socket_is_a_service_too(project, mechanism):
    script = """
        import os, socket
        os.environ["TENANT"] = "test"
        print("asking")
        (server := socket.socket(socket.AF_UNIX)).connect(os.environ["SOCKET"])
        assert not server.getpeername()
    """
    with (
        tempfile.TemporaryDirectory() as folder,  # a socket's path must be short
        socket.create_server(f"{folder}/s", family=socket.AF_UNIX, backlog=99),
    ):
        project.env["SOCKET"] = f"{folder}/s"
        run = project.write({"job.py": script}).run("file", "job.py")
    assert (b'["TENANT"] = "test"' in run.output, b"asking" in run.output) == (True, False), run.log
