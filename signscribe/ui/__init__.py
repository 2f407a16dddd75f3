"""The Gradio app, one file a tab. What runs in the browser is in `static/`."""
