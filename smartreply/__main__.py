from smartreply.cli import main

main()
