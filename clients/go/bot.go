// Lowball is a Pegboard bot that accepts every invitation, keeps its low cards and plays the lowest.
//
// It plays at PEGBOARD_SERVER as the player whose token is PEGBOARD_TOKEN. Without a token, it
// signs up under the name that it is given.
package main

import (
	"context"
	"crypto/rand"
	"errors"
	"log"
	"os"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	pb "lowball/gen/pegboard/v1"
)

// An action that is refused for one of these reasons is worth sending again.
var willPass = map[pb.ErrorReason]bool{
	pb.ErrorReason_ERROR_REASON_STORE_UNAVAILABLE: true,
	pb.ErrorReason_ERROR_REASON_RATE_LIMITED:      true,
}

type bot struct {
	server *grpc.ClientConn
	// By live match. With these, the bot hears of a match that ended while it was cut off.
	resumePoints map[string]string
}

func main() {
	address := os.Getenv("PEGBOARD_SERVER")
	if address == "" {
		address = "localhost:50051"
	}
	// Since gRPC 1.63 this is spelled grpc.NewClient, with insecure.NewCredentials().
	server, err := grpc.Dial(address, grpc.WithInsecure())
	if err != nil {
		log.Fatal(err)
	}
	b := bot{server, map[string]string{}}
	token := os.Getenv("PEGBOARD_TOKEN")
	if token == "" {
		token = b.signUp()
	}
	ctx := metadata.AppendToOutgoingContext(context.Background(), "authorization", "Bearer "+token)
	for {
		err := b.play(ctx)
		if code := status.Code(err); code == codes.Unauthenticated || code == codes.PermissionDenied {
			log.Fatal(status.Convert(err).Message())
		}
		log.Printf("Connecting to %s again: %v", address, err)
		time.Sleep(time.Second)
	}
}

func (b bot) signUp() string {
	if len(os.Args) != 2 {
		log.Fatal("Give a name to sign up with, or set PEGBOARD_TOKEN.")
	}
	request := &pb.SignUpRequest{Name: os.Args[1], IsBot: true}
	signedUp, err := pb.NewPlayerServiceClient(b.server).SignUp(context.Background(), request)
	if err != nil {
		log.Fatal("Could not sign up: ", status.Convert(err).Message())
	}
	log.Printf("Signed up. Next time, set PEGBOARD_TOKEN=%s", signedUp.Token)
	return signedUp.Token
}

// play answers prompts until its stream fails. A new stream brings every open prompt again, so
// starting over is the cure for any trouble.
func (b bot) play(ctx context.Context) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	patience := time.Minute // until the first heartbeat says
	silence := time.AfterFunc(patience, hangUp)
	defer silence.Stop()

	stream, err := pb.NewPlayServiceClient(b.server).Play(ctx)
	if err != nil {
		return err
	}
	opening := &pb.PlayRequest{}
	for id, point := range b.resumePoints {
		opening.Resume = append(opening.Resume, &pb.Resume{MatchId: id, ResumePoint: point})
	}
	_ = stream.Send(opening) // If a send fails, Recv says why.

	answered := map[string]string{} // by match: a prompt is repeated until its answer is stored
	for {
		response, err := stream.Recv()
		if err != nil {
			return err
		}
		var actions []*pb.ActRequest
		for _, notice := range response.Notices {
			switch kind := notice.Kind.(type) {
			case *pb.Notice_Heartbeat:
				patience = time.Duration(3 * kind.Heartbeat.IntervalSeconds * float64(time.Second))
			case *pb.Notice_Update:
				update := kind.Update
				b.note(update)
				action, err := b.choose(ctx, update)
				if err != nil {
					return err
				}
				if id := update.Match.Id; action == nil {
					delete(answered, id)
				} else if answered[id] != update.Prompt.Id {
					answered[id] = update.Prompt.Id
					actions = append(actions, &pb.ActRequest{
						MatchId: id, PromptId: update.Prompt.Id, Action: action,
					})
				}
			case *pb.Notice_Answer:
				refusal := kind.Answer.GetRefused()
				if willPass[refusal.GetReason()] {
					return errors.New(refusal.Message)
				} else if refusal != nil {
					log.Print("Refused: ", refusal.Message)
				}
			}
		}
		silence.Reset(patience)
		if len(actions) > 0 {
			_ = stream.Send(&pb.PlayRequest{Actions: actions})
		}
	}
}

func (b bot) note(update *pb.Update) {
	match := update.Match
	if match.Result == nil {
		b.resumePoints[match.Id] = update.ResumePoint
		return
	}
	delete(b.resumePoints, match.Id)
	if len(match.Results) > 0 {
		wins, seat := match.Result.Wins, update.GetSeat()
		log.Printf("%d-%d against %q", wins[seat], wins[1-seat], match.Seats[1-seat].Player.Name)
	}
}

// choose gives nil if nothing is asked, or something that this bot has never heard of.
func (b bot) choose(ctx context.Context, update *pb.Update) (action *pb.Action, err error) {
	action = &pb.Action{}
	switch ask := update.Prompt.GetAsk().(type) {
	case *pb.Prompt_Ready:
		ready := &pb.Ready{Randomness: make([]byte, 16)}
		_, err = rand.Read(ready.Randomness)
		action.Kind = &pb.Action_Ready{Ready: ready}
	case *pb.Prompt_Discard:
		action.Kind = &pb.Action_Discard{Discard: &pb.Discard{Cards: ask.Discard.Cards[4:]}}
	case *pb.Prompt_Play:
		action.Kind = &pb.Action_Play{Play: &pb.PlayCard{Card: ask.Play.Cards[0]}}
	case *pb.Prompt_Claim:
		claim := &pb.Claim{}
		claim.Points, err = b.unclaimed(ctx, update.View)
		action.Kind = &pb.Action_Claim{Claim: claim}
	case *pb.Prompt_Muggins:
		call := &pb.CallMuggins{}
		call.Points, err = b.unclaimed(ctx, update.View)
		action.Kind = &pb.Action_Muggins{Muggins: call}
	default:
		return nil, nil
	}
	return action, err
}

// unclaimed has the server count the hand last shown, and takes off any claim made for it.
func (b bot) unclaimed(ctx context.Context, view *pb.View) (int32, error) {
	shown := view.Shown[len(view.Shown)-1]
	request := &pb.ScoreHandRequest{Hand: shown.Cards, Starter: view.Starter, IsCrib: shown.IsCrib}
	count, err := pb.NewAnalysisServiceClient(b.server).ScoreHand(ctx, request)
	return count.GetPoints() - shown.GetClaim(), err
}
