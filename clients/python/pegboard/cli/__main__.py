from pegboard.cli.main import main

main()
