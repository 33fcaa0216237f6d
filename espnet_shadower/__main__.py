import sys

from espnet_shadower.bin.main import main

sys.exit(main())
