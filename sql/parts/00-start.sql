\echo Use "CREATE EXTENSION equivocal" to load this file. \quit
