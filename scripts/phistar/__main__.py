import sys

from phistar.cli.main import main

sys.exit(main())
