import sys

from signscribe.cli import main

sys.exit(main())
