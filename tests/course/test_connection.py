"""The server extension that turns off Nagle's algorithm for a kernel's messages."""

from importlib import import_module
from unittest.mock import Mock, create_autospec

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from jupyter_server.services.kernels.websocket import KernelWebsocketHandler

from slt_helpers.course import _saving


def test_a_kernels_websocket_is_told_not_to_delay_and_still_connects(monkeypatch):
    monkeypatch.setattr(ZMQChannelsWebsocketConnection, "connect", lambda _: "connected")
    handler = create_autospec(KernelWebsocketHandler, instance=True)
    handler.settings = {"kernel_websocket_connection_class": ZMQChannelsWebsocketConnection}
    server = Mock()
    server.web_app.settings = handler.settings
    for point in _saving._jupyter_server_extension_points():
        import_module(point["module"])._load_jupyter_server_extension(server)

    connection_class = KernelWebsocketHandler.kernel_websocket_connection_class.fget(handler)
    assert connection_class(websocket_handler=handler).connect() == "connected"
    handler.set_nodelay.assert_called_once_with(True)
