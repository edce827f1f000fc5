"""The store on Redis or Redis Cluster, which any number of server processes can share."""
