# luminosity
