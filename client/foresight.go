package client

import "context"

// NextSegmentIf returns what NextSegment would if a segment that it gave were labelled so, and changes nothing.
// Asked for both answers while a person watches, it lets the next question follow their answer at once.
func (c *Client) NextSegmentIf(ctx context.Context, dataset, task, segment string, positive bool) (next string, err error) {
	tx, err := c.pool.Begin(ctx)
	if err != nil {
		return "", Explain(ctx, err)
	}
	defer tx.Rollback(context.WithoutCancel(ctx))
	if _, err = tx.Exec(ctx, "select equivocal.label($1, $2, $3, $4, $5)", dataset, task, segment, positive, SourceAsked); err == nil {
		err = tx.QueryRow(ctx, nextSegment, dataset, task).Scan(&next)
	}
	return next, Explain(ctx, err)
}
