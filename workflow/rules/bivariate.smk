# bivariate
