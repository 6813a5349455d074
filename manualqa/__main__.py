from manualqa.cli import main

main()
