package server

// Handlers lists the routes, which a ServeMux cannot.
var Handlers = (*Server).handlers
