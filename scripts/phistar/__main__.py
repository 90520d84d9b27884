"""The command line, as `python -m phistar`."""

import sys

from phistar.cli.main import main

sys.exit(main())
