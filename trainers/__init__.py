"""One short recipe a model, over one shared Accelerate loop."""
