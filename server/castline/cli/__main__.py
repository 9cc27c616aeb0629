from castline.cli.main import main

main()
