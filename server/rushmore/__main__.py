import sys

from rushmore.cli import main

sys.exit(main())
