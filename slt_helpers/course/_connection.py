"""A Jupyter server extension that has the kernel's messages sent to the browser without delay.

A kernel answers each move of a slider with a short message that it is busy, and then the frame.
By default TCP holds the second message back until the first has been acknowledged (Nagle's
algorithm). While a slider is being moved, that acknowledgement takes about 40 ms.
"""

from typing import Any

_SETTING = "kernel_websocket_connection_class"


def _load_jupyter_server_extension(server: Any) -> None:
    usual_connection: Any = server.web_app.settings[_SETTING]

    class UndelayedConnection(usual_connection):
        def connect(self) -> Any:
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    server.web_app.settings[_SETTING] = UndelayedConnection
