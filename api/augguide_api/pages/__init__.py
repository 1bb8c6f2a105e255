"""The web app: pages rendered on the server, in English and Spanish."""
