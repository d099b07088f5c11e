ALTER TABLE equivocal.videos ENABLE ROW LEVEL SECURITY;
ALTER TABLE equivocal.segments ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON equivocal.videos TO tenant USING (video = 'lane');
CREATE POLICY own ON equivocal.segments TO tenant USING (video = 'lane');
