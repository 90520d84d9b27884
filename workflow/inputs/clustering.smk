# clustering
