# hrs
