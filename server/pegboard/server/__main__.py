from pegboard.server.program.main import main

main()
