from iforest_lab.cli import main

raise SystemExit(main())
