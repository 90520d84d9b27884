# gama
