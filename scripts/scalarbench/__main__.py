from scalarbench.cli import main

main(prog_name="scalarbench")
