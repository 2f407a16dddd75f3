"""The Space's entry point, and the same as `signscribe app`."""

import sys

from signscribe.cli import main

if __name__ == "__main__":
    sys.exit(main(["app", *sys.argv[1:]]))
