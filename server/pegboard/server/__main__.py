from pegboard.server.main import main

main()
