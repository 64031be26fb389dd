"""`slt refresh`: run notebooks from the top and store them in the form that is committed."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Event

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError

from ._saving import drop_widget_views
from .files import read_notebook, write
from .folders import checkout_notebooks

_KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}


def refresh(paths: list[Path]) -> None:
    """Refresh the given notebooks, or every chapter of the checkout."""
    if not paths:
        notebooks = checkout_notebooks()
        if notebooks is None:
            raise ValueError("this is not a checkout of the course: name the notebooks to refresh")
        paths = sorted(notebooks.glob("*.ipynb"))
    edited = []
    for path in paths:
        before = path.read_bytes()
        content = _committed_form(run(read_notebook(path), path))
        if not path.exists() or path.read_bytes() != before:
            edited.append(str(path))
            print(f"kept       {path.name}, which was changed while it ran")
        elif content == before:
            print(f"unchanged  {path.name}")
        else:
            write(path, content)
            print(f"rewritten  {path.name}")
    if edited:
        raise ValueError(f"your edits are kept. Run this again to refresh {', '.join(edited)}")


def run(notebook: nbformat.NotebookNode, path: Path) -> nbformat.NotebookNode:
    """Run the notebook that was read from `path`, in a new kernel in that folder."""
    # In the main thread nbclient would take Ctrl+C for itself, and report a dead kernel.
    stop = Event()
    with ThreadPoolExecutor(1) as thread:
        try:
            return thread.submit(asyncio.run, _execute(notebook, path.parent, stop)).result()
        except (CellExecutionError, DeadKernelError) as error:
            raise ValueError(f"{path} failed, and is left as it was.\n{error}") from None
        finally:
            stop.set()


async def _execute(
    notebook: nbformat.NotebookNode, folder: Path, stop: Event
) -> nbformat.NotebookNode:
    """Run the notebook in `folder`. If `stop` is set meanwhile, kill its kernel."""
    # With no folders of installed kernels to search, "python3" is the Python running this.
    kernel = AsyncKernelManager(
        kernel_name="python3", kernel_spec_manager=KernelSpecManager(kernel_dirs=[])
    )
    client = NotebookClient(
        notebook, kernel, record_timing=False, store_widget_state=False, coalesce_streams=True
    )
    client.extra_arguments = ["--log-level=ERROR"]
    running = asyncio.create_task(client.async_execute(cwd=str(folder), cleanup_kc=True))
    while not running.done():
        await asyncio.wait([running], timeout=0.1)
        if stop.is_set() and client.code_cells_executed and kernel.provisioner:
            await kernel.provisioner.kill()  # nbclient notices, and clears up
            break
    return await running


def _committed_form(notebook: nbformat.NotebookNode) -> bytes:
    """Return the notebook's file, without anything that depends on the machine or the moment."""
    drop_widget_views(notebook)
    notebook.metadata.pop("widgets", None)
    notebook.metadata.update(kernelspec=_KERNEL, language_info={"name": "python"})
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
    return (nbformat.writes(notebook) + "\n").encode("utf-8")
