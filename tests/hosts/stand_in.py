"""Run as a kernel starts. It imitates as much of Colab as anywidget, otter and our code look at."""


def imitate_colab():
    import os  # here, so that the notebook's cells do not find these names
    import sys
    import tempfile
    import types

    from IPython import get_ipython

    for name in "google", "google.colab", "google.colab.output":
        sys.modules[name] = types.ModuleType(name)
    output = sys.modules["google.colab.output"]
    output._widgets = manager = types.SimpleNamespace(_installed_url=None)
    output.enable_custom_widget_manager = lambda: setattr(manager, "_installed_url", "manager.js")
    type(get_ipython()).__module__ = "google.colab._shell"
    os.chdir(tempfile.mkdtemp(dir="."))  # the notebook is no file in the kernel's folder


imitate_colab()
