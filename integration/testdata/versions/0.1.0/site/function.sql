CREATE FUNCTION public.eastern(a equivocal.box) RETURNS boolean LANGUAGE sql IMMUTABLE RETURN a.cx > 60;
