from iforest_lab.paper import main

raise SystemExit(main())
