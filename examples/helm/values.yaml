image: rayproject/ray:2.52.0
# The `spec` of the RayAccess.
access: {}
