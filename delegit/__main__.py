from delegit.cli.main import main

main()
