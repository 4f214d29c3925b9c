// model-viewer has the meshopt decoder built in, and turns it on once this script has loaded.
