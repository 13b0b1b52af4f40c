"""One small file for each way of acting, behind one protocol."""
