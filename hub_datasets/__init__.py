"""One module a corpus. Each writes a dataset that plain `datasets.load_dataset` opens."""
