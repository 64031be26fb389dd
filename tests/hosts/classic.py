"""Drive classic Notebook, whose widgets are of the same version as Colab's."""

import secrets
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import psutil

_RUN = """source => new Promise(done => {
    const cell = Jupyter.notebook.insert_cell_at_bottom("code");
    cell.set_text(source);
    cell.events.on("finished_iopub.Kernel", (_, { msg_id }) => {
        if (msg_id === cell.last_msg_id) done(cell.output_area.toJSON());
    });
    cell.execute();
})"""


@contextmanager
def server(python, folder, environment):
    """Gives a function from a notebook's path in `folder` to its address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token, log = secrets.token_hex(), folder / "server.log"
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"]
    with log.open("wb") as output:
        process = subprocess.Popen(
            [python, "-m", "notebook", *options],
            cwd=folder,
            env=environment | {"JUPYTER_TOKEN": token},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + 300
        while b"is running at" not in log.read_bytes():
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"Notebook did not start:\n{log.read_text(errors='replace')}")
            time.sleep(0.1)
        yield lambda path: f"http://127.0.0.1:{port}/notebooks/{path}?token={token}"
    finally:
        with suppress(psutil.NoSuchProcess):
            for kernel in psutil.Process(process.pid).children(recursive=True):
                kernel.kill()
        process.kill()
        process.wait()


def open_notebook(page, address):
    page.goto(address)
    page.wait_for_function("window.Jupyter?.notebook?.kernel?.widget_manager")
    page.wait_for_function("Jupyter.notebook.kernel.info_reply.status")
    page.evaluate("Jupyter.notebook.set_autosave_interval(0)")


def run(page, source):
    """Run a new last cell, which must not fail. Returns its outputs."""
    outputs = page.evaluate(_RUN, source)
    errors = [output for output in outputs if output["output_type"] == "error"]
    assert not errors, "\n".join(errors[0]["traceback"])
    return outputs


def begin(page, source):
    """Start a new last cell, and do not wait for it."""
    page.evaluate(f"source => {{ ({_RUN})(source) }}", source)


def printed(page, source):
    return "".join(output.get("text", "") for output in run(page, source)).strip()
