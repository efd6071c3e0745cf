"""What every other package builds on: the graph, kernels, options, errors and folders."""
