from gofish.cli import main

main(prog_name="gofish")
