"""The page with its tabs, and the server that shows it."""

import gradio as gr
from starlette.middleware import Middleware

from signscribe.ui import (
    captions,
    cards,
    dictionary,
    live,
    my_signs,
    practice,
    recognize,
    services,
    translate,
)
from signscribe.ui.guard import Guard
from signscribe.ui.models import Models
from signscribe.ui.settings import Settings
from signscribe.ui.uploads import MAX_UPLOAD_BYTES, PrivateUploads, upload_folder
from signscribe.ui.widgets import STATIC, static

TABS = {
    "Recognise": recognize,
    "Live": live,
    "Dictionary": dictionary,
    "Practice": practice,
    "My signs": my_signs,
    "Captions": captions,
    "Translate": translate,
    "Models": cards,
}
SHARED_SCRIPTS = ["page.js", "figure.js", "player.js", "answer.js", "camera.js"]
MAX_WAITING = 64  # requests in the queue
REMEMBERED_VISITS = 256

THEME = gr.themes.Base(
    primary_hue="teal",
    neutral_hue="stone",
    radius_size="lg",
    text_size="lg",
    font=[gr.themes.Font("system-ui"), gr.themes.Font("sans-serif")],
    font_mono=[gr.themes.Font("ui-monospace"), gr.themes.Font("monospace")],
)


def build(models: Models) -> gr.Blocks:
    with gr.Blocks(title="Signscribe", analytics_enabled=False) as page:
        with gr.Row(elem_id="top"):
            with gr.Column(scale=2, min_width=300):
                gr.HTML(static("header.html"))
            settings = Settings(models)
        services.build(settings)
        with gr.Tabs():
            for title, tab in TABS.items():
                with gr.Tab(title):
                    tab.build(settings)
        gr.HTML(static("footer.html"))
    return page.queue(max_size=MAX_WAITING)


def serve(models: Models, *, host: str | None, port: int | None, open_browser: bool) -> None:
    """Runs until it is interrupted."""
    scripts = "\n".join(map(static, SHARED_SCRIPTS))
    with upload_folder():
        page = build(models)
        page.launch(
            server_name=host,
            server_port=port,
            inbrowser=open_browser,
            theme=THEME,
            css=static("app.css"),
            head=f"<script>{{\n{scripts}\n}}</script>",
            favicon_path=STATIC / "icon.svg",
            footer_links=[],
            max_file_size=MAX_UPLOAD_BYTES,
            state_session_capacity=REMEMBERED_VISITS,
            app_kwargs={"middleware": [Middleware(Guard), Middleware(PrivateUploads)]},
            run_history=False,
            enable_monitoring=False,
            ssr_mode=False,
            mcp_server=False,
            prevent_thread_lock=True,
        )
        page.block_thread()
