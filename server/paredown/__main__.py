from paredown.cli import main

main()
